using System;
using Meshblade.Core;
using UnityEngine;
using Numerics = System.Numerics;

namespace Meshblade
{
    /// <summary>A renderer or an uncut whole model, and its object in the library's scene.</summary>
    internal sealed class Tracked
    {
        /// <summary>Reading a renderer's bones makes garbage, so it is done only once in this many frames, and before a cut at once.</summary>
        private const int FramesBetweenBones = 30;
        /// <summary>A budget retires a character last of all.</summary>
        private const float ImportanceOfTheLiving = 1e12f;

        /// <summary>The renderer, or a whole model's Sliceable.</summary>
        public readonly Component Holder;
        public readonly Renderer Renderer;
        public readonly SkinnedMeshRenderer Skinned;
        public readonly MeshFilter Filter;
        public readonly WholeModel Whole;
        public Sliceable Sliceable;
        /// <summary>The whole model that stands for this renderer in the scene.</summary>
        public Tracked PartOf;
        /// <summary>For the body of a model that was cut, that model, whose hidden parts still get its blend shapes' weights.</summary>
        public WholeModel BodyOf;
        /// <summary>The mesh that it drew when it was last looked at.</summary>
        public Mesh Drawn;
        public bool IsCoarseLevel;
        /// <summary>Null, and the object 0, if that mesh cannot be used.</summary>
        public MeshSource Source;
        public ulong Object;
        /// <summary>From the library's mesh to the space of <see cref="Frame"/>.</summary>
        public Matrix4x4 Local;
        /// <summary>What it has from the uncut object, which is null until it is cut.</summary>
        public Origin Origin;
        /// <summary>The library's submesh that each material draws, once it is cut.</summary>
        public int[] Slots;
        public Inside[] Insides = Array.Empty<Inside>();

        private Transform[] bones;
        private Transform rootBone;
        private int framesSinceBones;
        private Numerics.Matrix4x4[] joints = Array.Empty<Numerics.Matrix4x4>();
        private float[] weights = Array.Empty<float>();
        private (ulong Object, Numerics.Matrix4x4 Matrix, bool IsUsable) placed;
        private (ulong, uint, bool, float) state;

        public Tracked(Renderer renderer)
        {
            (Holder, Renderer, Skinned, IsCoarseLevel) = (renderer, renderer, renderer as SkinnedMeshRenderer, Sight.IsCoarseLevel(renderer));
            renderer.TryGetComponent(out Filter);
        }

        public Tracked(Sliceable root) => (Holder, Sliceable, Whole) = (root, root, new WholeModel(root.transform));

        /// <summary>Null for a mesh that was destroyed, too.</summary>
        public Mesh Current => (Skinned != null ? Skinned.sharedMesh : Filter != null ? Filter.sharedMesh : null) is var mesh && mesh != null ? mesh : null;

        public bool IsDrawn => Whole != null ? Holder.gameObject.activeInHierarchy : !IsCoarseLevel && Sight.IsSwitchedOn(Renderer);

        public bool IsPosed => (Skinned != null || Whole != null) && Source.BindPoses.Length + Source.BlendShapes.Length > 0;

        /// <summary>Its largest piece stays, and goes on animating.</summary>
        public bool IsLiving => IsPosed && Whole?.IsLiving != false;

        /// <summary>The transform that carries its mesh. A skinned renderer draws one with no weights at its root bone.</summary>
        public Transform Frame => Skinned != null && Source?.BindPoses.Length == 0 && Skinned.rootBone != null ? Skinned.rootBone : Holder.transform;

        public Matrix4x4 MeshToWorld => Frame.localToWorldMatrix * Local;

        /// <summary>A renderer's bones, as they were a moment ago.</summary>
        public Transform[] Bones
        {
            get
            {
                if (bones == null || framesSinceBones >= FramesBetweenBones || rootBone != Skinned.rootBone) (bones, rootBone, framesSinceBones) = (Skinned.bones, Skinned.rootBone, 0);
                return bones;
            }
        }

        /// <summary>The renderer that draws a part.</summary>
        public Renderer RendererOf(int part) => Whole != null ? Whole.Parts[part].Renderer : Renderer;

        public void CountFrame() => framesSinceBones++;

        public void ForgetBones()
        {
            bones = null;
            Whole?.Parts.ForEach(part => part.ForgetBones());
        }

        /// <summary>With no <paramref name="sight"/>, what is out of view can be cut too.</summary>
        public void Follow(NativeScene scene, Sight sight)
        {
            var isDrawn = IsDrawn;
            var matrix = isDrawn ? MeshToWorld.ToCore() : placed.Matrix;
            if (isDrawn && (placed.Object != Object || placed.Matrix != matrix)) placed = (Object, matrix, scene.SetTransform(Object, matrix));
            isDrawn &= placed.IsUsable;
            // The library cuts only what it is told is visible, and picks all that is on a layer.
            var canBeCut = Sliceable != null && Sliceable.enabled && (sight == null || !isDrawn || (Whole?.IsSeen(sight) ?? sight.Sees(Renderer)));
            var layers = !isDrawn ? 0u : Whole?.Layers ?? 1u << Renderer.gameObject.layer;
            var importance = Sliceable == null ? 1 : IsLiving ? ImportanceOfTheLiving : Sliceable.importance;
            if (state != (Object, layers, canBeCut, importance)) scene.SetState(Object, layers, canBeCut, importance);
            state = (Object, layers, canBeCut, importance);
            if (isDrawn && IsPosed) Pose(scene);
        }

        private void Pose(NativeScene scene)
        {
            Array.Resize(ref joints, Source.BindPoses.Length);
            Array.Resize(ref weights, Source.BlendShapes.Length);
            var (toMesh, movers) = (MeshToWorld.inverse, Whole?.Bones ?? Bones);
            for (var k = 0; k < joints.Length; k++)
                joints[k] = k < movers.Length && movers[k] != null ? (toMesh * movers[k].localToWorldMatrix * Source.BindPoses[k]).ToCore() : Numerics.Matrix4x4.Identity;
            for (var k = 0; k < weights.Length; k++)
            {
                var weight = (Whole ?? BodyOf)?.BlendShapeWeight(k) ?? Skinned.GetBlendShapeWeight(k);
                if (BodyOf != null) Skinned.SetBlendShapeWeight(k, weight);
                weights[k] = weight / Math.Max(Source.BlendShapes[k].FullWeight, 1e-6f);
            }
            try { scene.SetPose(Object, joints, weights); }
            catch (MeshbladeException error) when (error.Status == Status.Invalid) { /* A broken rig leaves the last pose. */ }
        }
    }
}
