using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>Saves what cuts have made of a level, and does the same to a fresh copy of it.</summary>
    internal static class Saving
    {
        /// <summary>The save's extra bytes start with this. The keys of what was cut follow, and then a record for each mesh.</summary>
        private const string Format = "meshblade unity 1";

        public static byte[] Save(Registry registry, Spawner spawner)
        {
            registry.FollowAll(null);
            Origin.ForgetUnloaded(spawner.Origins);
            var (pieces, standing) = (registry.ByObject.Values.Where(tracked => tracked.Origin != null).ToArray(), spawner.Holds.Standing);
            using var extra = new MemoryStream();
            using var writer = new BinaryWriter(extra);
            writer.Write(Format);
            writer.Write(spawner.Origins.Count);
            foreach (var key in spawner.Origins.Keys) writer.Write(key);
            foreach (var piece in pieces) new SavedPiece(piece, registry, spawner.Holds).Write(writer);
            foreach (var (_, shards) in standing) writer.Write(shards.Length);
            using var meshes = new Saved { Meshes = Array.ConvertAll(pieces, piece => registry.Scene.GetMesh(piece.Object)) };
            return new Saved { Meshes = meshes.Meshes, Structures = standing.Select(held => held.Structure).ToArray(), Extra = extra.ToArray() }.Save();
        }

        /// <summary>All is read and matched before anything changes.</summary>
        public static void Restore(Registry registry, Spawner spawner, byte[] bytes)
        {
            using var saved = Saved.Restore(bytes);
            var (keys, records, shards) = Read(saved);
            registry.FollowAll(null);
            var uncut = registry.ByObject.Values.Where(tracked => tracked.Sliceable != null && tracked.Origin == null).ToList();
            var parents = records.Select((record, k) => ParentOf(record, saved.Meshes[k], uncut)).ToArray();
            var (arrays, grouped) = (new PieceArrays(), new List<(SavedPiece Record, Tracked Piece)>());
            // A stump changes its parent, so it comes after the limbs.
            foreach (var k in Enumerable.Range(0, records.Length).OrderBy(k => records[k].IsStump))
            {
                var (record, parent, mesh) = (records[k], parents[k], saved.Meshes[k].Ref);
                arrays.Fill(mesh, mesh.Mass(System.Numerics.Matrix4x4.Identity).Center, parent.Source, record.IsStump, false, parent.Sliceable.colliders);
                if (keys.Contains(parent.Sliceable.Key)) spawner.Open(parent);
                else spawner.Looks.Read(parent);
                if (record.IsStump)
                {
                    registry.Scene.SetMesh(parent.Object, mesh);
                    RestoreStump(registry, spawner, parent, arrays);
                    continue;
                }
                var piece = RestorePiece(registry, spawner, parent, record, mesh, arrays);
                if (record.Structure >= 0) shards[record.Structure][record.Place] = piece;
                else if (record.Group >= 0) grouped.Add((record, piece));
            }
            foreach (var group in grouped.GroupBy(shard => shard.Record.Group)) RestoreGroup(spawner.Holds.Groups, group.ToList());
            foreach (var gone in uncut.Where(tracked => keys.Contains(tracked.Sliceable.Key) && !records.Any(record => record.IsStump && record.Key == tracked.Sliceable.Key)))
            {
                spawner.Open(gone);
                spawner.Retire(gone);
            }
            for (var k = 0; k < shards.Length; k++) spawner.Holds.Add(saved.Structures[k], shards[k]);
            saved.Structures = Array.Empty<Structure>();
        }

        private static (HashSet<string>, SavedPiece[], Tracked[][]) Read(Saved saved)
        {
            using var reader = new BinaryReader(new MemoryStream(saved.Extra));
            try
            {
                if (reader.ReadString() != Format) throw new InvalidDataException();
                var keys = new HashSet<string>();
                for (var count = reader.ReadInt32(); count > 0; count--) keys.Add(reader.ReadString());
                var records = Array.ConvertAll(saved.Meshes, _ => new SavedPiece(reader));
                var shards = Array.ConvertAll(saved.Structures, _ => reader.ReadInt32() is var count && count is >= 0 and < 1 << 24 ? new Tracked[count] : throw new InvalidDataException());
                if (records.Any(record => record.Structure >= shards.Length || (record.Structure >= 0 && (uint)record.Place >= shards[record.Structure].Length))) throw new InvalidDataException();
                return (keys, records, shards);
            }
            catch (Exception error) when (error is IOException || error is InvalidDataException || error is FormatException)
            {
                throw new ArgumentException("these bytes were not saved by MeshbladeScene.Save, or were saved by a later release", "bytes");
            }
        }

        /// <summary>A loose piece of something that was spawned takes its look from any object of that name.</summary>
        private static Tracked ParentOf(SavedPiece record, MeshRef mesh, List<Tracked> uncut)
        {
            var parent = uncut.Find(tracked => tracked.Sliceable.Key == record.Key) ?? uncut.Find(tracked => !record.IsStump && tracked.Sliceable.name == record.Name);
            if (parent == null) throw new InvalidOperationException($"the save has a piece of \"{record.Name}\", and the level has no such uncut Sliceable where it started");
            if (parent.Source.CapSubmesh != mesh.CapSubmesh || (record.IsStump && !parent.IsLiving)) throw new InvalidOperationException($"\"{record.Name}\" has other parts or materials than when it was saved");
            return parent;
        }

        private static void RestoreStump(Registry registry, Spawner spawner, Tracked parent, PieceArrays arrays)
        {
            var item = parent.Object;
            // The object passes to the stump, which may be another renderer.
            registry.Assign(parent, 0, parent.Source, parent.Local);
            spawner.KeepAnimating(parent, item, arrays);
        }

        private static Tracked RestorePiece(Registry registry, Spawner spawner, Tracked parent, SavedPiece record, MeshRef mesh, PieceArrays arrays)
        {
            var toWorld = record.MeshToWorld.ToCore();
            var (piece, solid) = (spawner.Spawn(parent, registry.Scene.InsertPiece(mesh, toWorld), arrays, record.MeshToWorld, record.Rotation, record.HasBody), mesh.Mass(toWorld));
            piece.Origin = new Origin(record.Key, record.Name, piece.Holder.gameObject.scene);
            if (record.HasBody)
            {
                var body = piece.Holder.GetComponent<Rigidbody>();
                Bodies.SpreadMass(body, record.Mass, solid);
                RestoreMotion(body, record, record.Linear);
            }
            else
            {
                piece.Sliceable.density = Bodies.DensityOf(record.Mass, solid);
                if (record.Group >= 0) piece.Sliceable.StartLifetime();
                else if (record.Structure < 0) spawner.Holds.Hold(piece);
            }
            if (record.CollidesExactly) PiecePool.CollideExactly(piece.Sliceable);
            return piece;
        }

        private static void RestoreGroup(Groups groups, List<(SavedPiece Record, Tracked Piece)> shards)
        {
            var (body, (record, first)) = (groups.Unite(shards.ConvertAll(shard => shard.Piece)), shards[0]);
            RestoreMotion(body, record, record.Linear + Vector3.Cross(record.Angular, body.transform.position - first.Frame.position));
        }

        private static void RestoreMotion(Rigidbody body, SavedPiece record, Vector3 linear)
        {
            // Unity refuses a velocity for a kinematic body, so the motion comes first.
            Bodies.SetMotion(body, linear, record.Angular);
            (body.useGravity, body.isKinematic) = (record.UsesGravity, record.IsKinematic);
        }
    }
}
