using System;
using System.Collections.Generic;
using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>Keeps the library's scene in step with renderers. Those with one mesh share one tree.</summary>
    internal sealed class Registry : IDisposable
    {
        public readonly NativeScene Scene = new NativeScene();
        public readonly Dictionary<ulong, Tracked> ByObject = new Dictionary<ulong, Tracked>();
        private readonly Dictionary<Renderer, Tracked> byRenderer = new Dictionary<Renderer, Tracked>();
        private readonly Dictionary<Mesh, MeshSource> sources = new Dictionary<Mesh, MeshSource>();
        private readonly HashSet<Mesh> refused = new HashSet<Mesh>();
        private readonly List<Tracked> destroyed = new List<Tracked>();

        public Tracked Track(Renderer renderer)
        {
            if (!byRenderer.TryGetValue(renderer, out var own)) byRenderer.Add(renderer, own = new Tracked(renderer));
            return own;
        }

        /// <summary>Gives a renderer an object that is in the scene, or with 0 takes its object away.</summary>
        public void Assign(Tracked own, ulong item, MeshSource source, Vector3 pivot)
        {
            if (source != null) source.Users++;
            if (own.Source != null && --own.Source.Users == 0 && sources.Remove(own.Source.Original)) own.Source.Native.Dispose();
            ByObject.Remove(own.Object);
            (own.Object, own.Source, own.Pivot, own.Drawn) = (item, source, pivot, own.Renderer != null ? own.Current : null);
            if (item != 0) ByObject.Add(item, own);
        }

        public void Unload(Tracked own)
        {
            if (own.Object != 0) Scene.Remove(own.Object);
            Assign(own, 0, null, default);
        }

        /// <summary>It gets a new object when it is next followed.</summary>
        public void Reload(Tracked own)
        {
            Unload(own);
            own.Drawn = null;
        }

        /// <summary>Reads a mesh again, after it was edited.</summary>
        public void Forget(Mesh mesh)
        {
            refused.Remove(mesh);
            foreach (var own in byRenderer.Values)
                if (ReferenceEquals(own.Drawn, mesh)) Reload(own);
        }

        public void Follow(Tracked own, bool cutsOnlyVisible)
        {
            if (own.Current != own.Drawn) Load(own);
            if (own.Object != 0) own.Follow(Scene, cutsOnlyVisible);
        }

        public void FollowAll(bool cutsOnlyVisible)
        {
            foreach (var own in byRenderer.Values)
            {
                if (own.Renderer == null) destroyed.Add(own);
                else Follow(own, cutsOnlyVisible);
            }
            foreach (var own in destroyed)
            {
                Unload(own);
                byRenderer.Remove(own.Renderer);
            }
            destroyed.Clear();
        }

        private void Load(Tracked own)
        {
            Unload(own);
            var mesh = own.Drawn;
            if (mesh == null || mesh.vertexCount == 0 || refused.Contains(mesh)) return;
            try
            {
                if (own.Renderer.isPartOfStaticBatch) throw new ArgumentException("it is part of a static batch; turn off Batching Static on it");
                if (!sources.TryGetValue(mesh, out var source)) sources.Add(mesh, source = new MeshSource(mesh));
                if (own.Skinned != null && own.Skinned.bones.Length < source.BindPoses.Length)
                    Debug.LogWarning($"meshblade sees \"{own.Renderer.name}\" unposed, since its bones are hidden; turn off Optimize Game Objects in its rig's import settings", own.Renderer);
                Assign(own, Scene.Insert(source.Native, System.Numerics.Matrix4x4.Identity), source, default);
            }
            catch (Exception error) when (error is ArgumentException || error is MeshbladeException)
            {
                refused.Add(mesh);
                Debug.LogWarning($"meshblade cannot pick or cut \"{own.Renderer.name}\": {error.Message}", own.Renderer);
            }
        }

        public void Dispose()
        {
            foreach (var source in sources.Values) source.Native.Dispose();
            Scene.Dispose();
        }
    }
}
